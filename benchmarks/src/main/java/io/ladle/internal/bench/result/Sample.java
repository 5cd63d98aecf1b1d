package io.ladle.internal.bench.result;

/**
 * One run whose output was right.
 *
 * @param cpuSeconds the tool's own
 * @param serverCpuSeconds the database's, over the same time
 * @param fileBytes the size of the files that it wrote, or 0
 */
public record Sample(
    double seconds, double cpuSeconds, double serverCpuSeconds, long peakBytes, long fileBytes) {}
