package io.ladle.internal.bench.process;

/**
 * What commands that ran side by side used.
 *
 * @param seconds from the first one's start to the last one's exit
 * @param cpuSeconds user and system time, their child processes' included
 * @param peakBytes the sum, over the commands, of the largest resident set in each
 */
public record Usage(double seconds, double cpuSeconds, long peakBytes) {}
