package io.ladle.api.format;

import io.ladle.api.connector.Context;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Options;
import java.util.Map;
import java.util.Set;

/**
 * Files whose types a format is to {@linkplain Format#infer infer}.
 *
 * @param files all of them, in order, by what messages call them; none is empty
 * @param schema their columns, as far as they are known
 * @param open the names of the columns whose types are wanted
 * @param takesMore whether columns that only later records have are wanted too
 * @param options the keys that the files will be read with
 * @param maxValueSize the limit for one value or record
 * @param context the run's
 */
public record Untyped(
    Map<String, InputFile> files,
    Schema schema,
    Set<String> open,
    boolean takesMore,
    Options options,
    long maxValueSize,
    Context context) {}
