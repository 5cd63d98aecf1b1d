package io.ladle.api.folder;

import io.ladle.api.data.Column;
import io.ladle.api.option.Options;
import java.util.List;

/**
 * How a job's files will be written, given those that stay in its folder.
 *
 * @param keys the job's, with the whole path, the format, and the format's keys that keep new files
 *     like the stored ones
 * @param stored the columns of the files that stay, or none
 */
public record FolderLayout(Options keys, List<Column> stored) {}
