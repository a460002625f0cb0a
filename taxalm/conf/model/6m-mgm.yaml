# @package models
6m-mgm: {layers: 8, hidden: 256, heads: 8, kind: gpt2}
