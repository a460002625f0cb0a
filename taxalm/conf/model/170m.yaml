# @package models
170m: {layers: 24, hidden: 768, heads: 12, kind: gpt2}
