package io.ladle.testkit;

import java.util.Map;
import org.junit.jupiter.api.Nested;

final class BuiltInFormatsTest {
  @Nested
  final class Csv extends FormatContract {
    @Override
    protected String format() {
      return "csv";
    }
  }

  @Nested
  final class JsonLines extends FormatContract {
    @Override
    protected String format() {
      return "jsonl";
    }
  }

  @Nested
  final class SqoopText extends FormatContract {
    @Override
    protected String format() {
      return "text";
    }

    @Override
    protected Map<String, ?> writeKeys() {
      return Map.of("escape", "\\");
    }
  }

  @Nested
  final class Avro extends FormatContract {
    @Override
    protected String format() {
      return "avro";
    }
  }

  @Nested
  final class Parquet extends FormatContract {
    @Override
    protected String format() {
      return "parquet";
    }

    @Override
    protected Map<String, ?> writeKeys() {
      return Map.of("rowGroupSize", "1KB");
    }
  }

  @Nested
  final class Orc extends FormatContract {
    @Override
    protected String format() {
      return "orc";
    }

    @Override
    protected Map<String, ?> writeKeys() {
      return Map.of("stripeSize", "1KB");
    }
  }

  @Nested
  final class SequenceFile extends FormatContract {
    @Override
    protected String format() {
      return "sequencefile";
    }
  }
}
