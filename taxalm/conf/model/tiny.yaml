# @package models
tiny: {layers: 2, hidden: 64, heads: 2, kind: gpt2}
