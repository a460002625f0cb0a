# @package models
6m: {layers: 8, hidden: 256, heads: 4, kind: gpt2}
