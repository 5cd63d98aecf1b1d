/** What the commands show: text for people, and JSON for programs. */
@NullMarked
package io.ladle.internal.cli.view;

import org.jspecify.annotations.NullMarked;
