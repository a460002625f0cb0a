# @package models
set-small: {layers: 1, hidden: 128, heads: 4, kind: set}
