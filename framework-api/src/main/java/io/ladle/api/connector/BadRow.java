package io.ladle.api.connector;

import org.jspecify.annotations.Nullable;

/**
 * A row that cannot be read, converted or stored.
 *
 * @param position its {@linkplain io.ladle.api.data.Batch#position position} in its split
 * @param column the column at fault, if that is known
 * @param reason what is wrong, with the value, and the likely fix
 * @param content the row as text: as it was read, or else {@linkplain io.ladle.api.data.Batch#text
 *     its values}
 */
public record BadRow(long position, @Nullable String column, String reason, String content) {}
