package io.ladle.internal.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://h/d?user=u&password=s3cr%21t&ssl=true",
        "jdbc:postgresql://h/d?sslpassword=s3cr!t",
        "jdbc:mysql://u:s3cr%21t@h:3306/d",
        "jdbc:mysql://(host=h,password=s3cr!t,user=u)/d",
        "jdbc:mysql://address=(host=h)(password=s3cr!t)/d",
        "jdbc:oracle:thin:scott/s3cr!t@//h:1521/d",
        "jdbc:oracle:thin:scott/\"s3cr!t\"@h:1521:d",
        "jdbc:h2:./d;USER=u;PASSWORD=s3cr!t;MODE=Oracle",
      })
  void aPasswordInAUrlIsMaskedThereAndOnItsOwn(String url) {
    assertThat(Secrets.NONE.redact("cannot parse " + url)).doesNotContain("s3cr").contains("jdbc:");
    assertThat(Secrets.NONE.with(url).redact("refused 's3cr!t' at h"))
        .isEqualTo("refused '***' at h");
  }

  @Test
  void aPasswordInLibpqsSettingsIsMasked() {
    assertThat(Secrets.NONE.redact("password=hush host=h password='a b' dbname=d"))
        .isEqualTo("password=*** host=h password=*** dbname=d");
  }

  @Test
  void onlySecretPropertiesAreMasked() {
    Secrets secrets = Secrets.NONE.with(Map.of("sslmode", "require", "trustStorePassword", "hush"));

    assertThat(secrets.redact("require hush")).isEqualTo("require ***");
  }

  @Test
  void aShortPasswordLeavesOtherWordsWhole() {
    assertThat(Secrets.NONE.with("a").redact("bad table a")).isEqualTo("bad table ***");
  }

  @Test
  void anExceptionsCausesAreMaskedAndKeepTheirTraces() {
    Exception original = new IOException("outer", new IllegalStateException("inner hush"));

    Exception masked = Secrets.NONE.with("hush").redact(original);

    assertThat(masked.getCause()).hasMessage("java.lang.IllegalStateException: inner ***");
    assertThat(masked.getStackTrace()).isEqualTo(original.getStackTrace());
  }
}
