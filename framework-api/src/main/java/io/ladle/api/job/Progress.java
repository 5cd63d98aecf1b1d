package io.ladle.api.job;

/**
 * How far a running job has come.
 *
 * @param rows the rows read so far, which may fall when an attempt is lost
 * @param estimatedRows a guess at the total, or -1 for none
 * @param publishing whether all rows have been read, and the commit is under way
 */
public record Progress(long rows, long estimatedRows, boolean publishing) {}
