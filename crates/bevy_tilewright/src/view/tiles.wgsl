// Draws the quads that `tilemap.rs` writes into a tilemap's slots.

#import bevy_ecs_tilemap::common::{VertexInput, mesh, tilemap_data}
#import bevy_sprite::mesh2d_view_bindings::view
#import bevy_render::color_operations::linear_to_srgb

const PAGE_SIDE: u32 = 4096u;
const SIXTH: f32 = 1.04719755;
// These break ties as the software renderer does. See `space.rs`.
const EDGE_NUDGE: f32 = 1.0 / 128.0;
const TEXEL_BIAS: f32 = 1.0 / 256.0;

struct Style {
    // The size of a quad in the layer's pixels.
    size: vec2<f32>,
    // 1 along an axis that repeats.
    repeat: vec2<f32>,
}

@group(3) @binding(0) var page: texture_2d<f32>;
@group(3) @binding(1) var<uniform> style: Style;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // In texels, from the picture's top left.
    @location(0) inside: vec2<f32>,
    // The picture's first texel in the page, and its opacity.
    @location(1) @interpolate(flat) picture: vec3<f32>,
#ifdef UNUSUAL
    @location(2) @interpolate(flat) turn: f32,
#endif
}

@vertex
fn vertex(in: VertexInput) -> Varyings {
    let flips = u32(in.uv.y);
    let mirrored = vec2((flips & 1u) != 0u, (flips & 2u) != 0u);
    let turn = in.color.b;

    // The box around the quad, cut off at the chunk.
    let corner = vec2(f32((in.v_index & 2u) != 0u), f32(((in.v_index + 1u) & 2u) != 0u));
    var pixel = in.color.xy + corner * style.size;
    if turn != 0.0 {
        pixel = in.color.xy + style.size / 2.0 + (corner - 0.5) * length(style.size);
    }
    pixel = select(pixel, corner * tilemap_data.grid_size, style.repeat != vec2(0.0));
    pixel = clamp(pixel, vec2(0.0), tilemap_data.grid_size) + EDGE_NUDGE;

    var drawn = pixel - in.color.xy;
    if turn != 0.0 {
        let back = vec2(cos(turn * SIXTH), -sin(turn * SIXTH));
        drawn = mat2x2(back, vec2(-back.y, back.x)) * (drawn - style.size / 2.0) + style.size / 2.0;
    }
    let share = select(drawn, style.size - drawn, mirrored) / style.size;

    var out: Varyings;
    out.position = view.clip_from_world * (mesh.model * vec4(pixel.x, -pixel.y, 0.0, 1.0));
    out.inside = select(share, share.yx, (flips & 4u) != 0u) * tilemap_data.tile_size - TEXEL_BIAS;
    let first_texel = vec2<f32>(vec2(u32(in.uv.x) % PAGE_SIDE, u32(in.uv.x) / PAGE_SIDE));
    out.picture = vec3(first_texel, in.color.a);
#ifdef UNUSUAL
    out.turn = turn;
#endif
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let size = tilemap_data.tile_size;
    var inside = in.inside;
#ifdef UNUSUAL
    inside -= floor(inside / size) * size * style.repeat;
#endif
    // Never a neighbouring tile's texel, so there are no seams at any zoom.
    let texel = vec2<i32>(in.picture.xy) + vec2<i32>(clamp(inside, vec2(0.0), size - 1.0));
#ifdef UNUSUAL
    let beside = in.turn != 0.0 && (any(inside < vec2(0.0)) || any(inside >= size));
    if beside || any(texel >= vec2<i32>(textureDimensions(page))) {
        discard;
    }
#endif
    var color = textureLoad(page, texel, 0);
#ifdef SRGB_OUTPUT
    color = vec4(linear_to_srgb(color.rgb), color.a);
#endif
    return vec4(color.rgb, color.a * in.picture.z);
}
