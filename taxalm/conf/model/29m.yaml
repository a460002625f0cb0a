# @package models
29m: {layers: 12, hidden: 448, heads: 7, kind: gpt2}
