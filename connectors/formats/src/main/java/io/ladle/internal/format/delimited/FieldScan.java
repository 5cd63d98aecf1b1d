package io.ladle.internal.format.delimited;

import io.ladle.api.option.Options;
import io.ladle.internal.format.text.BadRecord;
import io.ladle.internal.format.text.Fields;
import io.ladle.internal.format.text.Records;
import io.ladle.internal.format.text.ValueVisitor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Shows a visitor the fields that {@link RowDecoder} would parse. */
final class FieldScan {
  private final int[] targets;
  private final ValueVisitor visitor;
  private final byte[] nullText;
  private final boolean sqoop;
  private final boolean dump;
  private final int named;
  private final @Nullable ExtraRows extras;

  FieldScan(
      int[] targets,
      DelimitedLayout layout,
      Options options,
      @Nullable ExtraRows extras,
      ValueVisitor visitor) {
    this.extras = extras;
    this.targets = targets;
    this.visitor = visitor;
    nullText = layout.nullOther().getBytes(StandardCharsets.UTF_8);
    sqoop = layout.sqoop();
    dump = Escapes.of(options) != Escapes.NONE;
    named = RowDecoder.named(targets);
  }

  void show(Records records) throws IOException {
    Fields fields = records.fields();
    int count = fields.count();
    if (records.strayField() >= 0 || (!sqoop && (count < named || count > targets.length))) {
      return;
    }
    try {
      if (extras != null && extras.skips(records)) {
        return;
      }
    } catch (BadRecord leftToTheTask) {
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
