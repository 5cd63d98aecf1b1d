package io.ladle.internal.transform;

import io.ladle.api.option.Option;
import io.ladle.api.transform.Transform;
import java.util.List;

/** A transform that declares its name and keys in its constructor. */
abstract class NamedTransform implements Transform {
  private final String name;
  private final String description;
  private final List<Option<?>> options;

  NamedTransform(String name, String description, Option<?>... options) {
    this.name = name;
    this.description = description;
    this.options = List.of(options);
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String description() {
    return description;
  }

  @Override
  public final List<Option<?>> options() {
    return options;
  }
}
