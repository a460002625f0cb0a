# @package models
set-base: {layers: 1, hidden: 256, heads: 8, kind: set}
