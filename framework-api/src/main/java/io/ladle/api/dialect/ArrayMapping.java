package io.ladle.api.dialect;

import io.ladle.api.data.DataType;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * How a column of arrays is read as lists. Its declaration does not say how deep they are.
 *
 * @param element the type of the innermost values
 * @param documents whether those are the texts of JSON documents
 * @param json reads an array as a string of JSON, or as any other text if no list can hold it
 * @param depth turns the column's quoted name into SQL for an array's dimensions: NULL if it is
 *     empty, and 0 if no list can hold it
 * @param ofElements turns that name, and an aggregate over {@link #ELEMENT}, into SQL for that
 *     aggregate over one array
 */
public record ArrayMapping(
    DataType element,
    boolean documents,
    ColumnMapping json,
    UnaryOperator<String> depth,
    BinaryOperator<String> ofElements) {
  /** What stands for an element in SQL. */
  public static final String ELEMENT = "ladle_element";
}
