import statistics
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


data = [2, 4, 4, 5, 7.5, 9]
show(
    lambda: (
        statistics.mean(data),
        statistics.mean([1, 3]),
        statistics.fmean(data),
        statistics.median(data),
        statistics.mode(data),
        statistics.stdev(data),
        statistics.pvariance(data),
        statistics.quantiles(data),
    )
)
show(lambda: statistics.mean([]))
show(lambda: statistics.NormalDist(1, 2).cdf(2))

xs, ys = [1.5, 2.25, 4.0, 7.125, 9.0], [2, 4.5, 8.25, 13, 19.5]
print(statistics.correlation(xs, ys), statistics.linear_regression(xs, ys), statistics.covariance(xs, ys))
print(statistics.fmean(xs, ys), statistics.geometric_mean(xs), statistics.quantiles(xs), statistics.harmonic_mean(ys))
print(
    statistics.NormalDist(1, 2).inv_cdf(0.3), round(statistics.NormalDist().cdf(0.5), 12), statistics.median_grouped(xs)
)
if sys.version_info >= (3, 13):
    print(statistics.correlation(xs, ys[::-1], method="ranked"), statistics.kde(xs, 1.5, "triangular")(3))
