// Draws the quads that `chunk.rs` writes into a tilemap's slots.

#import bevy_ecs_tilemap::common::{VertexInput, mesh, tilemap_data}
#import bevy_sprite::mesh2d_view_bindings::view
#import bevy_render::color_operations::linear_to_srgb

const PAGE_SIDE: u32 = 4096u;

@group(3) @binding(0) var page: texture_2d<f32>;
@group(3) @binding(1) var<uniform> tint: vec4<f32>;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // In pixels, from the tile's top left in the page.
    @location(0) inside: vec2<f32>,
    @location(1) @interpolate(flat) first_texel: vec2<u32>,
    @location(2) @interpolate(flat) opacity: f32,
}

@vertex
fn vertex(in: VertexInput) -> Varyings {
    let flips = u32(in.uv.y);
    let mirrored = vec2((flips & 1u) != 0u, (flips & 2u) != 0u);
    let transposed = (flips & 4u) != 0u;
    let size = select(tilemap_data.tile_size, tilemap_data.tile_size.yx, transposed);

    let corner = vec2(f32((in.v_index & 2u) != 0u), f32(((in.v_index + 1u) & 2u) != 0u));
    let pixel = clamp(in.color.xy + corner * size, vec2(0.0), tilemap_data.grid_size);
    let drawn = pixel - in.color.xy;
    let unmirrored = select(drawn, size - drawn, mirrored);

    var out: Varyings;
    out.position = view.clip_from_world * (mesh.model * vec4(pixel.x, -pixel.y, 0.0, 1.0));
    out.inside = select(unmirrored, unmirrored.yx, transposed);
    out.first_texel = vec2(u32(in.uv.x) % PAGE_SIDE, u32(in.uv.x) / PAGE_SIDE);
    out.opacity = in.color.a;
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    // Never a neighbouring tile's texel, so there are no seams at any zoom.
    let texel = in.first_texel + vec2<u32>(clamp(in.inside, vec2(0.0), tilemap_data.tile_size - 1.0));
    if any(texel >= textureDimensions(page)) {
        discard;
    }
    let color = textureLoad(page, texel, 0) * tint;
#ifdef SRGB_OUTPUT
    return vec4(linear_to_srgb(color.rgb), color.a * in.opacity);
#else
    return vec4(color.rgb, color.a * in.opacity);
#endif
}
