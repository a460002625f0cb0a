# The stages that score `taxalm fit` on published cohorts are off: each runs once for every entry.
names: []
once: []
