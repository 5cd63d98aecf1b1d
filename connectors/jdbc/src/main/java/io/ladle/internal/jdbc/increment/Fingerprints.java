package io.ladle.internal.jdbc.increment;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.ladle.api.data.Batch;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * A multiset of rows, each known by 64 bits of Murmur3 over the text of some columns. Positions
 * store it as Base64, so the hash is part of their format.
 *
 * <p>A row with no key may also be listed by its <i>mark</i>, which is the hash of its incremental
 * column alone, and so outlasts a change to the others.
 */
final class Fingerprints {
  private final int[] columns;
  private final int[] marked;
  private final List<TextForm> forms = new ArrayList<>();
  private final Multiset<Long> hashes = HashMultiset.create();

  /** The rows that a stored text holds, made from some columns of a schema. */
  Fingerprints(Schema schema, List<String> identity, String stored) {
    this(schema, identity, List.of(), stored);
  }

  /** The same, with marks that are made from the cursor's columns, if any are given. */
  Fingerprints(Schema schema, List<String> identity, List<String> cursor, String stored) {
    columns = identity.stream().mapToInt(schema.names()::indexOf).toArray();
    marked = cursor.stream().mapToInt(schema.names()::indexOf).toArray();
    schema.columns().forEach(each -> forms.add(TextForm.of(each.type())));
    ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(stored));
    while (bytes.hasRemaining()) {
      hashes.add(bytes.getLong());
    }
  }

  void add(Batch batch, int row) {
    hashes.add(hash(columns, batch, row));
  }

  /** The complement keeps it apart from the fingerprint of a row that has no other column. */
  long mark(Batch batch, int row) {
    return ~hash(marked, batch, row);
  }

  void addMarks(long mark, int rows) {
    hashes.add(mark, rows);
  }

  int countMarks(long mark) {
    return hashes.count(mark);
  }

  void removeMarks(long mark) {
    hashes.setCount(mark, 0);
  }

  void addAll(Fingerprints others) {
    hashes.addAll(others.hashes);
  }

  /** Removes a row once, and tells whether it was there. */
  boolean take(Batch batch, int row) {
    return takeExactly(batch, row) || (marked.length > 0 && hashes.remove(mark(batch, row)));
  }

  /** The same, but no mark will do. */
  boolean takeExactly(Batch batch, int row) {
    return hashes.remove(hash(columns, batch, row));
  }

  int size() {
    return hashes.size();
  }

  String store() {
    ByteBuffer bytes = ByteBuffer.allocate(hashes.size() * Long.BYTES);
    hashes.stream().sorted().forEach(bytes::putLong);
    return Base64.getEncoder().encodeToString(bytes.array());
  }

  private long hash(int[] parts, Batch batch, int row) {
    Hasher hasher = Hashing.murmur3_128().newHasher();
    for (int i : parts) {
      ColumnVector vector = batch.vector(i);
      if (vector.isNull(row)) {
        hasher.putInt(-1);
      } else {
        byte[] text = new byte[forms.get(i).maxLength(vector, row)];
        int length = forms.get(i).print(vector, row, text, 0);
        hasher.putInt(length).putBytes(text, 0, length);
      }
    }
    return hasher.hash().asLong();
  }
}
