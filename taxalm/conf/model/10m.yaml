# @package models
10m: {layers: 8, hidden: 320, heads: 5, kind: gpt2}
