// An OpenXR API layer that makes Monado act as other runtimes do, and notes what they would depend on.
//
//   no-stage   STAGE is offered, and nothing can be located in it
//   no-floor   the same for LOCAL_FLOOR
//   half-rate  the display's period is doubled, as for a program that is too slow
//   hands      holds the joints of both hands: 26 poses each, left then right
#define XR_USE_GRAPHICS_API_VULKAN
#include <vulkan/vulkan.h>
#include <openxr/openxr_platform.h>
#include <openxr/openxr_loader_negotiation.h>

#include "quirks.h"

static XrInstance instance;
static PFN_xrGetInstanceProcAddr next_proc;
static XrSpace stage, local_floor;
static XrHandTrackerEXT left_tracker;

static PFN_xrVoidFunction next_function(const char *name) {
    PFN_xrVoidFunction function = NULL;
    next_proc(instance, name, &function);
    return function;
}

#define NEXT(name) ((PFN_xr##name)next_function("xr" #name))

static XrResult CreateReferenceSpace(XrSession session, const XrReferenceSpaceCreateInfo *info, XrSpace *made) {
    XrResult result = NEXT(CreateReferenceSpace)(session, info, made);
    if (info->referenceSpaceType == XR_REFERENCE_SPACE_TYPE_STAGE) stage = *made;
    if (info->referenceSpaceType == XR_REFERENCE_SPACE_TYPE_LOCAL_FLOOR) local_floor = *made;
    return result;
}

static bool is_locatable(XrSpace space) {
    return !(space == stage && has_quirk("no-stage")) && !(space == local_floor && has_quirk("no-floor"));
}

static XrResult LocateViews(XrSession session, const XrViewLocateInfo *info, XrViewState *state, uint32_t room, uint32_t *count, XrView *views) {
    XrResult result = NEXT(LocateViews)(session, info, state, room, count, views);
    if (!is_locatable(info->space)) state->viewStateFlags = 0;
    return result;
}

static XrResult LocateSpace(XrSpace space, XrSpace base, XrTime time, XrSpaceLocation *location) {
    XrResult result = NEXT(LocateSpace)(space, base, time, location);
    if (!is_locatable(base)) location->locationFlags = 0;
    return result;
}

static XrResult WaitFrame(XrSession session, const XrFrameWaitInfo *info, XrFrameState *state) {
    XrResult result = NEXT(WaitFrame)(session, info, state);
    if (has_quirk("half-rate")) state->predictedDisplayPeriod *= 2;
    return result;
}

static XrResult EndFrame(XrSession session, const XrFrameEndInfo *info) {
    for (uint32_t i = 0; i < info->layerCount; i++) {
        const XrCompositionLayerProjection *layer = (const void *)info->layers[i];
        if (layer->type == XR_TYPE_COMPOSITION_LAYER_QUAD) {
            note("quad");
            continue;
        }
        const XrCompositionLayerDepthInfoKHR *depth = find_in_chain(layer->views, XR_TYPE_COMPOSITION_LAYER_DEPTH_INFO_KHR);
        note("space %s", layer->space == stage ? "stage" : layer->space == local_floor ? "local-floor" : "local");
        if (depth) note("depth %g %g", depth->nearZ, depth->farZ);
    }
    note("end-frame");
    return NEXT(EndFrame)(session, info);
}

static XrResult CreateSwapchain(XrSession session, const XrSwapchainCreateInfo *info, XrSwapchain *made) {
    XrSwapchainUsageFlags read = XR_SWAPCHAIN_USAGE_SAMPLED_BIT | XR_SWAPCHAIN_USAGE_TRANSFER_SRC_BIT;
    note("readable %d", (info->usageFlags & read) == read);
    return NEXT(CreateSwapchain)(session, info, made);
}

static XrResult ReleaseSwapchainImage(XrSwapchain swapchain, const XrSwapchainImageReleaseInfo *info) {
    note("release");
    return NEXT(ReleaseSwapchainImage)(swapchain, info);
}

static XrResult CreateVulkanDeviceKHR(XrInstance _, const XrVulkanDeviceCreateInfoKHR *info, VkDevice *made, VkResult *result) {
    const VkPhysicalDeviceTimelineSemaphoreFeatures *timelines = find_in_chain(info->vulkanCreateInfo, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES);
    note("timelines %d", timelines && timelines->timelineSemaphore);
    return NEXT(CreateVulkanDeviceKHR)(instance, info, made, result);
}

static XrResult CreateHandTrackerEXT(XrSession session, const XrHandTrackerCreateInfoEXT *info, XrHandTrackerEXT *made) {
    XrResult result = NEXT(CreateHandTrackerEXT)(session, info, made);
    if (info->hand == XR_HAND_LEFT_EXT) left_tracker = *made;
    return result;
}

static XrResult LocateHandJointsEXT(XrHandTrackerEXT tracker, const XrHandJointsLocateInfoEXT *info, XrHandJointLocationsEXT *hand) {
    XrPosef poses[2][XR_HAND_JOINT_COUNT_EXT];
    FILE *file = fopen(quirk_path("hands"), "rb");
    if (!file) return NEXT(LocateHandJointsEXT)(tracker, info, hand);
    hand->isActive = fread(poses, sizeof poses, 1, file);
    fclose(file);
    XrSpaceLocationFlags valid = XR_SPACE_LOCATION_POSITION_VALID_BIT | XR_SPACE_LOCATION_ORIENTATION_VALID_BIT;
    for (int i = 0; i < XR_HAND_JOINT_COUNT_EXT; i++)
        hand->jointLocations[i] = (XrHandJointLocationEXT){valid, poses[tracker != left_tracker][i], 0.008f};
    return XR_SUCCESS;
}

#define OURS(own) if (*function && !strcmp(name, "xr" #own)) *function = (PFN_xrVoidFunction)own

static XrResult GetInstanceProcAddr(XrInstance instance, const char *name, PFN_xrVoidFunction *function) {
    XrResult result = next_proc(instance, name, function);
    OURS(GetInstanceProcAddr);
    OURS(CreateReferenceSpace);
    OURS(LocateViews);
    OURS(LocateSpace);
    OURS(WaitFrame);
    OURS(EndFrame);
    OURS(CreateSwapchain);
    OURS(ReleaseSwapchainImage);
    OURS(CreateVulkanDeviceKHR);
    OURS(CreateHandTrackerEXT);
    OURS(LocateHandJointsEXT);
    return result;
}

static XrResult CreateApiLayerInstance(const XrInstanceCreateInfo *info, const XrApiLayerCreateInfo *layers, XrInstance *made) {
    XrApiLayerCreateInfo rest = *layers;
    rest.nextInfo = layers->nextInfo->next;
    next_proc = layers->nextInfo->nextGetInstanceProcAddr;
    XrResult result = layers->nextInfo->nextCreateApiLayerInstance(info, &rest, made);
    instance = *made;
    return result;
}

XrResult xrNegotiateLoaderApiLayerInterface(const XrNegotiateLoaderInfo *loader, const char *name, XrNegotiateApiLayerRequest *request) {
    request->layerInterfaceVersion = XR_CURRENT_LOADER_API_LAYER_VERSION;
    request->layerApiVersion = XR_CURRENT_API_VERSION;
    request->getInstanceProcAddr = GetInstanceProcAddr;
    request->createApiLayerInstance = CreateApiLayerInstance;
    return XR_SUCCESS;
}
