import sys
import warnings

print(sys.modules["numpy"].arange(3), sorted(sys.modules), sys.path, len(warnings.filters))
sys.modules["numpy"].random.seed(1)
print(sys.modules["numpy"].random.random())
