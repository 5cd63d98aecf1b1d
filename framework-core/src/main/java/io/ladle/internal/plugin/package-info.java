/** Finds and loads plugins with PF4J, and holds the extensions that they and the engine offer. */
@NullMarked
package io.ladle.internal.plugin;

import org.jspecify.annotations.NullMarked;
