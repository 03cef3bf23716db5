"""`python -m benchmarks`: run every benchmark."""

from benchmarks import check_cost

check_cost.main()
