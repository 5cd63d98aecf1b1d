package io.ladle.dist.embedding;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.lib.db.DBWritable;

/** A record of a number and a name, as a user of Hadoop's formats writes one. */
public final class Item implements Writable, DBWritable {
  long id;
  String name = "";

  @Override
  public void readFields(ResultSet result) throws SQLException {
    id = result.getLong(1);
    name = result.getString(2);
  }

  @Override
  public void write(PreparedStatement statement) throws SQLException {
    statement.setLong(1, id);
    statement.setString(2, name);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    id = in.readLong();
    name = in.readUTF();
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeLong(id);
    out.writeUTF(name);
  }

  @Override
  public String toString() {
    return id + "\t" + name;
  }
}
