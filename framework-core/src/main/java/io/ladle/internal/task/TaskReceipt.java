package io.ladle.internal.task;

import java.util.List;
import java.util.Map;

/**
 * What a finished attempt hands in.
 *
 * @param runId the run, of which each of a job's tables has its own
 * @param task the task's number
 * @param attempt the attempt's number
 * @param split the JSON of the task's split, by which a row that publishing refuses is traced
 * @param sink the JSON of the sink's own receipt
 * @param read the rows in the split
 * @param written the rows that the sink took
 * @param rejected the rows that were set aside
 * @param traced those of them whose stored rows a mirror keeps
 * @param badKeys the keys of others, for a mirror that cannot keep their stored rows
 * @param millis how long the attempt took
 * @param warnings the count of each warning
 */
public record TaskReceipt(
    String runId,
    int task,
    int attempt,
    String split,
    String sink,
    long read,
    long written,
    long rejected,
    long traced,
    List<String> badKeys,
    long millis,
    Map<String, Long> warnings) {}
