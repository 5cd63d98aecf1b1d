package io.ladle.api.condition;

import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.TextForm;
import java.util.Arrays;

/** Compares exact numbers of any two types and scales, by their printed digits. */
final class DigitOrder implements Order {
  private final Digits left;
  private final Digits right;

  DigitOrder(DataType leftType, DataType rightType) {
    left = new Digits(leftType);
    right = new Digits(rightType);
  }

  @Override
  public int compare(ColumnVector a, int leftRow, ColumnVector b, int rightRow) {
    left.read(a, leftRow);
    right.read(b, rightRow);
    if (left.rank != right.rank || Math.abs(left.rank) != 1) {
      return Integer.compare(left.rank, right.rank);
    }
    int order = Integer.compare(left.point - left.start, right.point - right.start);
    if (order == 0) {
      order = Arrays.compare(left.text, left.start, left.end, right.text, right.start, right.end);
    }
    return left.rank * order;
  }

  /** A number's text, with no sign and no zeros at its ends. */
  private static final class Digits {
    private final TextForm form;
    private byte[] text = new byte[0];
    private int start;
    private int point;
    private int end;

    /** The sign of a finite number, -2 or 2 for an infinity, and 3 for NaN. */
    private int rank;

    Digits(DataType type) {
      form = TextForm.of(type);
    }

    void read(ColumnVector values, int row) {
      int room = form.maxLength(values, row);
      text = text.length < room ? new byte[room] : text;
      end = form.print(values, row, text, 0);
      int sign = text[0] == '-' ? -1 : 1;
      start = sign < 0 ? 1 : 0;
      if (text[start] == 'N' || text[start] == 'I') {
        rank = text[start] == 'N' ? 3 : 2 * sign;
        return;
      }
      while (start < end && text[start] == '0') {
        start++;
      }
      point = start;
      while (point < end && text[point] != '.') {
        point++;
      }
      while (end > point && (text[end - 1] == '0' || text[end - 1] == '.')) {
        end--;
      }
      rank = start == end ? 0 : sign;
    }
  }
}
