# @package models
set-tiny: {layers: 1, hidden: 64, heads: 2, kind: set}
