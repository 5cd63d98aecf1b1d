package io.ladle.internal.mapreduce;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputSplit;

/** A map task's share, as Hadoop carries it. */
public final class PlainSplit extends InputSplit implements Writable {

  private String data;
  private long estimatedRows;

  /** For Hadoop, which then calls {@link #readFields}. */
  public PlainSplit() {
    this("", -1);
  }

  PlainSplit(String data, long estimatedRows) {
    this.data = data;
    this.estimatedRows = estimatedRows;
  }

  String data() {
    return data;
  }

  long estimatedRows() {
    return estimatedRows;
  }

  /** Hadoop sorts splits by length. With all equal, task n reads split n. */
  @Override
  public long getLength() {
    return 0;
  }

  @Override
  public String[] getLocations() {
    return new String[0];
  }

  @Override
  public void write(DataOutput out) throws IOException {
    Text.writeString(out, data);
    out.writeLong(estimatedRows);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    data = Text.readString(in);
    estimatedRows = in.readLong();
  }
}
