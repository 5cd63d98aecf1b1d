package io.ladle.api.option;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One key of a job, declared once: checking, help and the JSON Schema all come from it. Immutable.
 *
 * @param <T> the type of its value
 */
public final class Option<T> {
  /** How the value is written in JSON. */
  public enum Shape {
    /** A string. */
    TEXT,
    /** A string or a number. */
    QUANTITY,
    /** A whole number. */
    INTEGER,
    /** A number of bytes, or a string such as {@code "64MB"}. */
    SIZE,
    /** True or false. */
    FLAG,
    /** One of {@link Option#choices}. */
    CHOICE,
    /** A string, or a list of them. */
    TEXT_LIST,
    /** An object whose values are strings. */
    TEXT_MAP,
    /** An object whose keys are {@link Option#members}. */
    GROUP
  }

  private record Form(
      String name, String help, Shape shape, List<String> choices, List<Option<?>> members) {}

  private final Form form;
  private final Function<Object, T> reader;
  private final @Nullable T defaultValue;
  private final boolean required;
  private final boolean secret;

  private Option(
      Form form,
      Function<Object, T> reader,
      @Nullable T defaultValue,
      boolean required,
      boolean secret) {
    this.form = form;
    this.reader = reader;
    this.defaultValue = defaultValue;
    this.required = required;
    this.secret = secret;
  }

  private static <T> Option<T> of(Form form, Function<Object, T> reader) {
    return new Option<>(form, reader, null, false, false);
  }

  private static <T> Option<T> of(
      String name, String help, Shape shape, Function<Object, T> reader) {
    return of(new Form(name, help, shape, List.of(), List.of()), reader);
  }

  public static Option<String> text(String name, String help) {
    return of(name, help, Shape.TEXT, PlainValues::text);
  }

  /** A text that may also be written as a bare number, such as 500 beside "10m". */
  public static Option<String> quantity(String name, String help) {
    return of(
        name,
        help,
        Shape.QUANTITY,
        value -> value instanceof Number ? value.toString() : PlainValues.text(value));
  }

  /** A whole number from {@code min} to {@code max}, both included. */
  public static Option<Integer> integer(String name, String help, int min, int max) {
    return of(name, help, Shape.INTEGER, value -> PlainValues.integer(value, min, max));
  }

  /** A positive number of bytes. KB, MB and GB are powers of 1024. */
  public static Option<Long> size(String name, String help) {
    return of(name, help, Shape.SIZE, PlainValues::size);
  }

  public static Option<Boolean> flag(String name, String help) {
    return of(name, help, Shape.FLAG, PlainValues::flag);
  }

  /** One of an enum's constants, spelt as {@link #spelling} gives it, in any letter case. */
  public static <E extends Enum<E>> Option<E> choice(String name, String help, Class<E> type) {
    return choice(name, help, Arrays.asList(type.getEnumConstants()));
  }

  /** A choice among only some of an enum's constants. */
  public static <E extends Enum<E>> Option<E> choice(String name, String help, List<E> constants) {
    List<String> choices = constants.stream().map(Option::spelling).toList();
    return of(
        new Form(name, help, Shape.CHOICE, choices, List.of()),
        value -> constants.get(PlainValues.choice(value, choices)));
  }

  /** Some of an enum's constants, each as for {@link #choice}. It defaults to none. */
  public static <E extends Enum<E>> Option<Set<E>> choices(
      String name, String help, Class<E> type) {
    Option<E> one = choice(name, help, type);
    Option<Set<E>> some =
        of(
            new Form(name, help, Shape.TEXT_LIST, one.choices(), List.of()),
            value ->
                (value instanceof List<?> items ? items : List.of(value))
                    .stream().map(one::read).collect(Collectors.toUnmodifiableSet()));
    return some.orElse(Set.of());
  }

  /** A list with at least one entry. A lone string is a list of one. */
  public static Option<List<String>> textList(String name, String help) {
    return of(name, help, Shape.TEXT_LIST, PlainValues::textList);
  }

  /** An object with any keys. It defaults to an empty one. */
  public static Option<Map<String, String>> textMap(String name, String help) {
    return of(name, help, Shape.TEXT_MAP, PlainValues::textMap).orElse(Map.of());
  }

  /** The same, where one word alone is short for an object that gives it to the key {@code *}. */
  public static Option<Map<String, String>> textMap(String name, String help, String word) {
    Option<Map<String, String>> map =
        of(
            new Form(name, help, Shape.TEXT_MAP, List.of(word), List.of()),
            value -> {
              if (value instanceof String text && !text.strip().equalsIgnoreCase(word)) {
                throw PlainValues.expected("\"" + word + "\" or an object in braces");
              }
              return value instanceof String ? Map.of("*", word) : PlainValues.textMap(value);
            });
    return map.orElse(Map.of());
  }

  /** An object with keys of its own. It defaults to an empty one. */
  public static Option<Options> group(String name, String help, List<Option<?>> members) {
    Form form = new Form(name, help, Shape.GROUP, List.of(), List.copyOf(members));
    return of(form, value -> Options.of(PlainValues.object(value))).orElse(Options.of(Map.of()));
  }

  /** How a job writes a constant: {@code PER_TASK} is {@code per-task}. */
  public static String spelling(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** This option, with a default. */
  public Option<T> orElse(T value) {
    return new Option<>(form, reader, value, false, secret);
  }

  /** This option, as one that a job must set. */
  public Option<T> required() {
    return new Option<>(form, reader, null, true, secret);
  }

  /**
   * This option, as one whose value is or may hold a secret. The value reaches tasks in Hadoop's
   * credentials, and is never shown or stored. Only a key at the top level of its part can be one.
   */
  public Option<T> secret() {
    return new Option<>(form, reader, defaultValue, required, true);
  }

  /**
   * This option, with a rule for its value.
   *
   * @param expectation completes "expected ...", as in "one character"
   */
  public Option<T> where(Predicate<? super T> rule, String expectation) {
    Function<Object, T> checked =
        plain -> {
          T value = reader.apply(plain);
          if (!rule.test(value)) {
            throw PlainValues.expected(expectation);
          }
          return value;
        };
    return new Option<>(form, checked, defaultValue, required, secret);
  }

  /**
   * Reads a plain JSON value: a string, number, boolean, list or map.
   *
   * @throws IllegalArgumentException if it does not fit; the message says what was expected
   */
  public T read(Object plain) {
    return reader.apply(plain);
  }

  public String name() {
    return form.name();
  }

  public String help() {
    return form.help();
  }

  public Shape shape() {
    return form.shape();
  }

  /** The spellings that a {@link Shape#CHOICE} takes, or that stand for a whole map. */
  public List<String> choices() {
    return form.choices();
  }

  /** The keys of a {@link Shape#GROUP}. */
  public List<Option<?>> members() {
    return form.members();
  }

  public Optional<T> defaultValue() {
    return Optional.ofNullable(defaultValue);
  }

  public boolean isRequired() {
    return required;
  }

  public boolean isSecret() {
    return secret;
  }
}
