/** A plugin with one extension of each kind but a dialect. It uses only Ladle's API and the JDK. */
@NullMarked
package com.example.plugin;

import org.jspecify.annotations.NullMarked;
