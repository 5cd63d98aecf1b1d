package io.ladle.dialect.generic;

import io.ladle.api.LadleException;
import io.ladle.api.dialect.SqlSyntax;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Names, as the driver says that its database writes them. */
record GenericSyntax(Supplier<SqlTraits> traits) implements SqlSyntax {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  @Override
  public String quote(String name) {
    String quote = traits.get().quote();
    if (!quote.isEmpty()) {
      return quote + name.replace(quote, quote + quote) + quote;
    }
    if (!PLAIN.matcher(name).matches()) {
      throw new LadleException(
          "this database has no quotes for names, so it cannot take \"%s\"; rename that"
              .formatted(name));
    }
    return name;
  }

  @Override
  public String fold(String unquoted) {
    return traits.get().fold().apply(unquoted);
  }

  @Override
  public String quoteCharacters() {
    return "\"`";
  }
}
