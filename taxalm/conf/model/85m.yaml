# @package models
85m: {layers: 12, hidden: 768, heads: 12, kind: gpt2}
