package io.ladle.dist.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Markdown file of the manual.
 *
 * @param root the repository, or the unpacked archive
 * @param name its path below that
 */
record ManualPage(Path root, String name) {
  private static final Pattern FENCE = Pattern.compile("(?ms)^ *```(\\w*)\n(.*?)^ *```$");
  private static final Pattern LINK = Pattern.compile("]\\((?!http)([^)#\\s]*)(?:#([^)]+))?\\)");

  /**
   * A fenced block.
   *
   * @param lead the paragraph before it on one line, which is empty after another block
   */
  record CodeBlock(ManualPage page, String lead, String language, String text) {
    @Override
    public String toString() {
      return page + ": " + text.lines().findFirst().orElse("");
    }
  }

  static List<ManualPage> all(Path root) throws IOException {
    try (Stream<Path> docs = Files.walk(root.resolve("docs"))) {
      return Stream.concat(
              Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md"),
              docs.map(file -> root.relativize(file).toString()).sorted())
          .filter(name -> name.endsWith(".md"))
          .map(name -> new ManualPage(root, name))
          .toList();
    }
  }

  /** Whether the reader is meant to follow it from top to bottom. */
  boolean isLesson() {
    return name.startsWith("docs/tutorial/") || name.startsWith("docs/how-to/");
  }

  List<CodeBlock> blocks() throws IOException {
    String text = Files.readString(root.resolve(name));
    List<CodeBlock> blocks = new ArrayList<>();
    Matcher fence = FENCE.matcher(text);
    for (int end = 0; fence.find(); end = fence.end()) {
      String[] paragraphs = text.substring(end, fence.start()).strip().split("\n\n");
      String lead = paragraphs[paragraphs.length - 1].replace('\n', ' ');
      blocks.add(new CodeBlock(this, lead, fence.group(1), fence.group(2)));
    }
    return blocks;
  }

  /** The links that lead to no file below the root, or to no heading of it. */
  List<String> brokenLinks() throws IOException {
    Path file = root.resolve(name);
    List<String> broken = new ArrayList<>();
    for (MatchResult link :
        LINK.matcher(prose(file).replaceAll("`[^`]*`", "")).results().toList()) {
      Path target = link.group(1).isEmpty() ? file : file.resolveSibling(link.group(1));
      if (!Files.exists(target)
          || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
        broken.add(name + ": " + link.group());
      }
    }
    return broken;
  }

  private static List<String> anchors(Path file) throws IOException {
    return prose(file)
        .lines()
        .filter(line -> line.startsWith("#"))
        .map(line -> line.replaceAll("[^\\w -]", "").strip().replace(' ', '-'))
        .map(anchor -> anchor.toLowerCase(Locale.ROOT))
        .toList();
  }

  private static String prose(Path file) throws IOException {
    return FENCE.matcher(Files.readString(file)).replaceAll("");
  }

  @Override
  public String toString() {
    return name;
  }
}
