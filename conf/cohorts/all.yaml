# `taxalm fit` on eleven published cohorts: dvc exp run -S cohorts=all cohorts_report
names: [cirrhosis, crohn_ileum, crohn_rectum, delivery_mode, donor, drug_class, drug_exposure,
        infant_age, nugent, obesity, tumour]
once: [cohorts]
base_url: https://raw.githubusercontent.com
model: set-base  # or mgm
