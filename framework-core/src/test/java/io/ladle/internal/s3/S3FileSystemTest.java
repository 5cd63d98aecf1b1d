package io.ladle.internal.s3;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class S3FileSystemTest {
  @ParameterizedTest
  @CsvSource({"s3:///orders,names no bucket", "s3://data.2024/orders,could be a host's"})
  void aPathWithNoHostSaysWhy(URI path, String words) {
    assertThatIOException()
        .isThrownBy(() -> new S3FileSystem().initialize(path, new Configuration(false)))
        .withMessageContaining(words);
  }
}
