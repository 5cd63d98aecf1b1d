package io.ladle.dialect.postgres.internal;

import java.io.EOFException;
import java.io.IOException;
import org.postgresql.core.VisibleBufferedInputStream;

/** The driver's receive buffer, in which rows are read where they lie. */
final class CopyInput {
  /** How much is asked of the socket at once. A longer row is read field by field. */
  static final int WINDOW = 1 << 16;

  private final VisibleBufferedInputStream input;

  CopyInput(VisibleBufferedInputStream input) {
    this.input = input;
  }

  /** Asking for all that has arrived makes the driver's 8 KB buffer grow, and never blocks. */
  void widen() throws IOException {
    if (input.getBuffer().length < WINDOW) {
      require(Math.min(input.getWrapped().available(), WINDOW));
    }
  }

  /** Waits until the next bytes lie in the buffer, which it gives, from {@link #at} on. */
  byte[] require(int bytes) throws IOException {
    if (!input.ensureBytes(bytes)) {
      throw closed();
    }
    return input.getBuffer();
  }

  int at() {
    return input.getIndex();
  }

  void skip(int bytes) throws IOException {
    require(bytes);
    if (input.skip(bytes) < bytes) {
      throw closed();
    }
  }

  byte read() throws IOException {
    int value = input.read();
    if (value < 0) {
      throw closed();
    }
    return (byte) value;
  }

  void read(byte[] into, int start, int length) throws IOException {
    if (input.readNBytes(into, start, length) < length) {
      throw closed();
    }
  }

  private static EOFException closed() {
    return new EOFException("the server closed it");
  }
}
