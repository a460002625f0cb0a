# @package models
79m: {layers: 16, hidden: 640, heads: 10, kind: gpt2}
