package io.ladle.internal.format.delimited;

import io.ladle.api.option.Options;
import io.ladle.internal.format.text.Fields;
import io.ladle.internal.format.text.Records;
import io.ladle.internal.format.text.ValueVisitor;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Shows a visitor the fields that {@link RowDecoder} would parse. */
final class FieldScan {
  private final int[] targets;
  private final ValueVisitor visitor;
  private final byte[] nullText;
  private final boolean sqoop;
  private final boolean dump;
  private final int named;

  FieldScan(int[] targets, DelimitedLayout layout, Options options, ValueVisitor visitor) {
    this.targets = targets;
    this.visitor = visitor;
    nullText = layout.nullOther().getBytes(StandardCharsets.UTF_8);
    sqoop = layout.sqoop();
    dump = Escapes.of(options) != Escapes.NONE;
    named = RowDecoder.named(targets);
  }

  void show(Records records) {
    Fields fields = records.fields();
    int count = fields.count();
    if (records.strayField() >= 0 || (!sqoop && (count < named || count > targets.length))) {
      return;
    }
    for (int field = 0; field < Math.min(count, targets.length); field++) {
      int column = targets[field];
      if (column >= 0 && visitor.wants(column)) {
        boolean escaped = !dump && fields.isEscaped(field);
        int from = escaped ? 0 : fields.start(field);
        int to = escaped ? records.unescape(field) : fields.end(field);
        byte[] text = escaped ? records.unescaped() : records.buffer();
        if (to - from != nullText.length
            || (!sqoop && fields.isQuoted(field))
            || !Arrays.equals(text, from, to, nullText, 0, nullText.length)) {
          visitor.visit(column, ValueVisitor.Token.FIELD, text, from, to);
        }
      }
    }
  }
}
