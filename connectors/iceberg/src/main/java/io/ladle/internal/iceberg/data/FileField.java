package io.ladle.internal.iceberg.data;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;

/**
 * A field in the schema of a Parquet file.
 *
 * @param chunk its place among a row group's columns, if it has no children
 */
record FileField(SchemaElement element, List<FileField> children, int chunk) {

  /** The root of a footer's schema. */
  static FileField of(FileMetaData footer) {
    return next(footer.getSchema().iterator(), new AtomicInteger());
  }

  private static FileField next(Iterator<SchemaElement> elements, AtomicInteger chunks) {
    SchemaElement element = elements.next();
    List<FileField> children = new ArrayList<>();
    for (int i = 0; i < element.getNum_children(); i++) {
      children.add(next(elements, chunks));
    }
    return new FileField(element, children, children.isEmpty() ? chunks.getAndIncrement() : -1);
  }

  boolean isRepeated() {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }

  FileField named(String name) {
    return new FileField(element.deepCopy().setName(name), children, chunk);
  }

  FileField with(List<FileField> others) {
    return new FileField(element.deepCopy().setNum_children(others.size()), others, chunk);
  }

  /** It and all below it, depth first. */
  Stream<FileField> all() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(FileField::all));
  }
}
