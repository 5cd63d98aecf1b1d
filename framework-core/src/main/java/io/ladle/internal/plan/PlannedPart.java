package io.ladle.internal.plan;

import java.util.Map;

/**
 * A source, transform or sink in a plan. A job's {@code state} folder stores this as JSON.
 *
 * @param path its JSON path in the job, under which its secret keys are found
 * @param type its name
 * @param options its keys that are not secret
 * @param plan the JSON of its plan's plain data, if it has one
 */
public record PlannedPart(String path, String type, Map<String, Object> options, String plan) {}
