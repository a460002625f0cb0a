# @package models
18m: {layers: 10, hidden: 384, heads: 6, kind: gpt2}
