package io.ladle.api.folder;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One of a folder's partitions.
 *
 * @param path its path in the folder, with no slash at the end; empty for the folder itself
 * @param names the names of its levels, the outermost first
 * @param values the text of each level's value, or nothing for NULL
 * @param runs the runs that its files are named after, with "" for a file that is named after none
 */
public record FolderPartition(
    String path, List<String> names, List<Optional<String>> values, Set<String> runs) {}
