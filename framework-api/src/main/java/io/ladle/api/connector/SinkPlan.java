package io.ladle.api.connector;

import io.ladle.api.data.Schema;

/**
 * How a sink will write.
 *
 * @param <P> the type of its plain data
 * @param schema the input's columns, in the same order, as the sink wants them; where a type
 *     differs, the engine converts each value exactly or fails
 * @param shared what the sink's later calls need
 * @param explanation what the plan and the report tell the user
 */
public record SinkPlan<P extends Record>(Schema schema, P shared, Explanation explanation) {}
