"""What the add-on may use of the engine, besides the public API and `base`. It is not promised to other programs."""

from .cli import values
from .cli.batches import Make, add_seed_arguments, narrow_to_best, print_counts, require_file_names, run_many, run_one
from .cli.streams import run_command
from .cli.values import EXIT_STATUSES, assignment, file_ending, positive, seconds
from .constraints.paths.base import PORTS
from .detect.attachments import ATTACHED, detail_level, is_collider, is_marker, moving_role
from .detect.detection import Detection, Request
from .detect.example.arrangement import Copy, Seated, arrange
from .detect.example.layout import Layout
from .detect.example.lesson import Example, Lesson, learn
from .detect.example.props import prop_tags
from .detect.example.sightings import Sightings, sightings
from .detect.levels import detect_level
from .detect.measure.cell_plan import KitCell
from .detect.measure.pieces import Piece
from .detect.mesh_symmetry import mesh_symmetry
from .detect.words import words_of
from .dressing.dress import DressingOptions
from .dressing.props import DRESSED_ROLES, dressing_tags
from .formats.constraints import TYPES, entry_of, read_entry
from .formats.files import blamed_on, free_name, read_bytes, read_text, require_writable, whole, whole_with_companions
from .formats.gltf import with_nodes
from .formats.kits import KitFile, read_kit
from .formats.results import MOST_PLACEMENTS, read_saved, result_json, variant_colours, variant_number
from .formats.tile_set_files import stated_in
from .formats.tilesets import TileSetFile, read_tile_set
from .formats.vox import read_vox_models, write_vox
from .formats.vox_materials import shading_of
from .formats.world_store import WorldStore
from .formats.xml_tile_sets import with_listed_pairs
from .geometry.covered_faces import covered
from .geometry.doubled_faces import steps_apart
from .geometry.inside import inside_at, inside_surface
from .geometry.surface import Paint, Surface
from .geometry.thumbnail import thumbnail
from .geometry.voxel_mesh import WHOLE, Window, mesh_voxels
from .geometry.voxelise import voxelise, voxelise_in_colour
from .geometry.welding import first_equal_rows, meeting_points
from .geomorphs.coverage import missing_codes
from .geomorphs.kinds import starter_codes
from .geomorphs.starter_meshes import Finish, StarterMesh, starter_mesh
from .geomorphs.starter_plans import SQUARES
from .grid.cell_shape import SQUARE, CellShape, cell_shape
from .grid.cell_space import CellSpace, transformed
from .grid.quad_mesh import faults as quad_faults
from .grid.surface_space import SurfaceSpace
from .guides.blockout import BUILT, MASS, match_mass, points_of, solid_inside, solid_under
from .guides.curves import curve_guide, trace
from .guides.editing import edit, solve_cropped
from .guides.keeping import keep_guide, outdated
from .guides.looks import Looks
from .guides.mass import LATTICE, Mass
from .guides.noise import regions
from .guides.pictures import colour_of_each_cell, guess_wish, main_colours
from .guides.regions import map_guide, patches_guide
from .guides.wish import Palette
from .levels.kinds import LEVELS
from .levels.level import Level
from .levels.rooms.level import Rooms
from .levels.rooms.walker import Walker
from .measures import read_measure
from .pieces.changes import Changes
from .pieces.forms import (
    MIRROR_X,
    Form,
    Poses,
    angles_and_scales,
    grouped,
    is_sheared,
    matrices_from,
    poses_of,
    turn_starts,
)
from .pieces.nodes import EXTRAS, Namer, Nodes, split_hint
from .pieces.piece_set import PieceSet
from .pieces.placements import Placed, Placements, own_piece, pose_matrix
from .problem.big_tiles import stepped
from .problem.requirements import Requirement, Rerolled
from .problem.sockets import AIR, Socket, read_one_socket, socket_text, socket_words
from .problem.validation import read_guides
from .rotation.group import allowed_group
from .samples.model import SampleModel
from .samples.voxel_tiles import tag_voxel_tiles
from .solver.resolve import keep_what_fits
from .solver.wishes import innermost, unmet_wishes
from .surfaces import starters
from .surfaces.placing import RIGID, stood
from .task import Task
from .tiles.editing.describe import false_symmetry, meaning
from .tiles.editing.lists import listed_in, with_listed
from .tiles.editing.pairs import Pair, exact_name, fitting, is_allowed, never_entries, read_face, read_variant, why
from .tiles.editing.rename import TAGS_THAT_NAME_TILES, NewName, renamed_in_list, renamed_in_tag
from .tiles.editing.sockets import Edits, drawn_sockets, label_names, painted, renamed, renamer
from .tiles.geomorph_codes import code_in_name, read_code
from .tiles.names import Mention, Names, quoted
from .tiles.phrases import face_word, variant_words
from .tiles.piece_tags import dressing
from .tiles.piece_tags.ground import TERRAINS
from .tiles.piece_tags.roles import ROLES
from .tiles.socket_tags import SOCKET_TAGS
from .tiles.spans import ONE_CELL, ORIGIN, CellFace, Span, read_span
from .tiles.tags import PIECE_READERS, TAG_NAMES, is_switched_off, is_tile, read_face_lists, read_tags, tag_name
from .world.asks import SAMPLE_PLAN
from .world.noise import noise_for
from .world.surroundings import chunks_near
