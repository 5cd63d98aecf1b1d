/**
 * File formats: how rows become bytes. Where the bytes are kept is the file connector's business.
 */
@NullMarked
package io.ladle.api.format;

import org.jspecify.annotations.NullMarked;
