# @package models
45m: {layers: 14, hidden: 512, heads: 8, kind: gpt2}
