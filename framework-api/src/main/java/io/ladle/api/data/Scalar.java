package io.ladle.api.data;

/** A place for one value that is on its way into or out of a nested one. Not safe for threads. */
public final class Scalar {
  private final Batch batch;
  private final TextForm form;

  public Scalar(DataType type) {
    form = TextForm.of(type);
    batch = new Batch(Schema.of(new Column("value", type)), Long.MAX_VALUE, 1);
  }

  public TextForm form() {
    return form;
  }

  /** The vector whose row 0 has the value. */
  public ColumnVector vector() {
    return batch.vector(0);
  }

  /** The same vector, with the last value forgotten, so that row 0 can be set anew. */
  public ColumnVector cleared() {
    batch.clear();
    return batch.vector(0);
  }
}
