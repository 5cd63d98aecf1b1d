/** Folders of files, for a sink that writes through the {@code file} sink and keeps a catalog. */
@NullMarked
package io.ladle.api.folder;

import org.jspecify.annotations.NullMarked;
